type Options = { voice: string; question: string };

export class Gateway {
  constructor(private readonly model: string) {}

  async send({ voice, question }: Options) {
    const messages = [{ role: "system" as const, content: voice }];
    messages.push({ role: "user", content: question });
    return fetch("https://llm.example/v1/chat", { body: JSON.stringify({ model: this.model, messages }) });
  }
}
