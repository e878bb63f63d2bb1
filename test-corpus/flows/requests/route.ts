import { streamText, tool } from "ai";
import { z } from "zod";

const Body = z.object({ tone: z.enum(["warm", "dry"]), topic: z.string() });

export async function POST(req: Request) {
  const { persona, messages } = await req.json();
  // expect: untrusted-system-prompt
  const lookup = tool({ description: `Looks things up for ${persona}`, execute: async () => "none" });
  // expect: untrusted-system-prompt
  return streamText({ model, system: persona ?? "You are a host.", messages, tools: { lookup } });
}

export async function PUT(req: Request) {
  const body = Body.parse(await req.json());
  // expect: nothing
  streamText({ model, system: `You are a ${body.tone} host, and today is ${new Date()}.` });
  // expect: untrusted-system-prompt
  return streamText({ model, system: `You are an expert on ${body.topic}.` });
}
