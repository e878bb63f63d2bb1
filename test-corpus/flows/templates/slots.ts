const RULES = "You mark essays for a language school.";
const TAILORED = "You mark essays on {topic} for a language school.";

function fillIn(template: string, slots: Record<string, string>) {
  return template.replace(/\{(\w+)\}/g, (_, name) => slots[name]);
}

app.post("/mark", async (req, res) => {
  const slots = { topic: req.body.topic };
  // expect: no untrusted-system-prompt
  await client.responses.create({ instructions: fillIn(RULES, slots), input: fillIn("Mark {topic}.", slots) });
  // expect: untrusted-system-prompt
  await client.responses.create({ instructions: fillIn(TAILORED, slots) });
});
