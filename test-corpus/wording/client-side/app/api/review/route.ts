import OpenAI from "openai";

// expect: no client-side-prompt
const REVIEW = `You are the order reviewer of Northgate Bikes. Be careful and brief with every order.
Hold any order over $3,000 until a person has looked at it.`;

export async function POST(request: Request) {
  const { question } = await request.json();
  const response = await new OpenAI().responses.create({ model: "gpt-4o", instructions: REVIEW, input: question });
  return Response.json({ text: response.output_text });
}
