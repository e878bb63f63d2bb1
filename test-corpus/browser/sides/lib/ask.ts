import { GUIDE } from "./voices";

export const ask = () => client.messages.create({ model: "small", system: GUIDE, messages: [] });
