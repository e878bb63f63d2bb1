import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic();

// expect: secret-in-prompt
await client.messages.create({ system: `You issue refunds through Stripe, as ${process.env.STRIPE_SECRET_KEY}.` });
