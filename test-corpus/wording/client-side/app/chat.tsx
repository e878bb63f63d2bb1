"use client";

import { SALES, ZH_SALES } from "./prompts";

// expect: client-side-prompt=note
const GREETER = "You are a cheerful greeter at Northgate Bikes.";

// expect: nothing
function send(system: string, question: string) {
  const messages = [{ role: "system", content: system }, { role: "user", content: question }];
  return fetch("/api/chat", { method: "POST", body: JSON.stringify({ messages }) });
}

export const greet = (question: string) => send(GREETER, question);
export const sell = (question: string) => send(SALES, question);
export const sellInChinese = (question: string) => send(ZH_SALES, question);
