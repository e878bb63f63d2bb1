import Retell from "retell-sdk";

// expect: prompt
const GREETER = "You answer the telephone of a harbour office, and take messages.";

export const greeter = new Retell().llm.create({ model: "small", general_prompt: GREETER });

// expect: prompt
const voices = new Map([["tug", "You are the skipper of a tug, and a man of few words."]]);

// expect: nothing
export const opening = (kind: string) => [{ role: "system", content: voices.get(kind) }];
