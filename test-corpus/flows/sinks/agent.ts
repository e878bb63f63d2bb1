import { exec, execFile } from "node:child_process";
import { generateText, tool } from "ai";
import DOMPurify from "dompurify";

export const ping = tool({
  inputSchema: z.object({ host: z.string(), mode: z.enum(["fast", "slow"]) }),
  execute: async ({ host, mode }) => {
    // expect: nothing
    execFile("ping", ["-n", host]);
    exec(`probe --${mode}`);
    // expect: output-to-sink
    exec(`ping ${host}`);
  },
});

export async function show(panel: HTMLElement, question: string) {
  const { text } = await generateText({ model, prompt: question });
  // expect: nothing
  panel.textContent = text;
  panel.innerHTML = DOMPurify.sanitize(text);
}

export async function showRaw(panel: HTMLElement, question: string) {
  const { text } = await generateText({ model, prompt: question });
  // expect: output-to-sink
  panel.innerHTML = `<p>${text}</p>`;
}
