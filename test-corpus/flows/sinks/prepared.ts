import OpenAI from "openai";

const openai = new OpenAI();

function escapeXml(text: string) {
  return text.replace(/&/g, "&amp;").replace(/</g, "&lt;");
}

export async function logCatch(db: Database, report: string) {
  const reply = await openai.chat.completions.create({ model: "m", messages: [{ role: "user", content: report }] });
  const species = reply.choices[0].message.content;
  // expect: no output-to-sink
  db.prepare("INSERT INTO catches (species) VALUES (?)").run(species);
  const insert = db.prepare("INSERT INTO sightings (species) VALUES (?)");
  insert.run(species);
  const escaped = new Response(`<Say>${escapeXml(species)}</Say>`);
  // expect: output-to-sink
  db.prepare(`DELETE FROM catches WHERE species = '${species}'`).run();
  // expect: output-to-sink
  db.run(`DELETE FROM sightings WHERE species = '${species}'`);
  // expect: output-to-sink
  return new Response(`<p>${species}</p>`);
}

export async function countRows(db: Database, question: string) {
  const reply = await openai.chat.completions.create({ model: "m", messages: [{ role: "user", content: question }] });
  const tables = reply.choices[0].message.content.split(",");
  // expect: no output-to-sink
  db.exec(`ANALYZE ${tables.filter((name) => KNOWN_TABLES.includes(name))[0]}`);
  // expect: output-to-sink
  db.exec(`ANALYZE ${tables.filter((name) => name.includes("catch"))[0]}`);
}
