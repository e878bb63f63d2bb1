import { generateText } from "ai";
import { Agent } from "undici";
import { baker, porter as doorman } from "#voices/index";
import { Gateway } from "./llm";

const gateway = new Gateway("small");

export const recipe = (question: string) => gateway.send({ voice: baker("Ghent"), question });
export const directions = (question: string) => gateway.send({ voice: doorman, question });

export async function garden(model: unknown, custom?: string, seasonal?: boolean) {
  // expect: prompt
  const lines = ["You are a gardener who knows the plants of the region."];
  if (seasonal) {
    // expect: part
    lines.push("Suggest what to sow in the month that is under way.");
  }
  return generateText({ model, system: custom || lines.join("\n"), prompt: "Hello" });
}

// expect: nothing
export const pool = new Agent({ connections: 4 });
export const cake = { name: "Sponge", instructions: "Fold the flour in gently and bake until golden." };
export const labels = { systemPrompt: "System prompt", systemPromptHint: "Tell the assistant how to behave" };
