import Retell from "retell-sdk";

// expect: prompt
const GREETER = "You answer the telephone of a harbour office, and take messages.";

export const greeter = new Retell().llm.create({ model: "small", general_prompt: GREETER });
