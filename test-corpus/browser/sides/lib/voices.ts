// expect: client-side-prompt=note
export const GUIDE = "You are a guide to the old town. Keep to the main sights.";
// expect: nothing
export const CLERK = "You are a clerk in the back office. Write in a formal tone.";
