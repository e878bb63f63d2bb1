// expect: prompt
export default "You are a hotel porter. Give directions step by step.";
