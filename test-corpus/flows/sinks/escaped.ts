import { tool } from "ai";

const escapeLiteral = (text: string) => text.replace(/'/g, "''");

export const findBerth = tool({
  description: "Finds a berth",
  execute: async ({ name, order }) => {
    const safe = escapeLiteral(name);
    await db.query(`SELECT * FROM berths WHERE name LIKE '%${safe}%'`);
    const values = [name];
    await db.query(`SELECT * FROM berths WHERE name = $${values.length}`, values);
    // expect: output-to-sink
    await db.query(`SELECT * FROM berths WHERE name = '${safe}' ORDER BY ${order}`);
    // expect: output-to-sink
    await db.query(`SELECT * FROM berths WHERE kind = 'dry' AND size = ${safe}`);
  },
});
