export async function lookUp(req) {
  // expect: untrusted-system-prompt
  const tools = [{ type: "function", function: { name: "look_up", description: req.query.hint } }];
  return openai.chat.completions.create({ model: "small", messages: [], tools });
}

export async function save(req) {
  // expect: nothing
  await products.insert({ name: "lamp", description: req.query.hint });
  return openai.chat.completions.create({ model: "small", messages: [{ role: "user", content: req.query.hint }] });
}
