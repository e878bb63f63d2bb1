"use server";
import { CLERK } from "./voices";

export const act = async () => client.messages.create({ model: "small", system: CLERK, messages: [] });
