import { generateText } from "ai";

function metered(options) {
  return generateText({ model, system: options.system, prompt: options.prompt });
}

export async function POST(request: Request) {
  const body = await request.json();
  return metered({
    // expect: untrusted-system-prompt
    system: `You are the adviser to the crew of ${body.vessel}.`,
    prompt: body.question,
  });
}
