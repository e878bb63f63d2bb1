import OpenAI from "openai";
import { exec, execSync, spawn, execFile } from "node:child_process";
import * as cp from "child_process";
import fs from "fs/promises";
import { readFileSync } from "node:fs";
import fse from "fs-extra";
import vm from "node:vm";
import util, { promisify } from "util";
import axios from "axios";
import nodeFetch from "node-fetch";
import path from "path";
import { $ } from "zx";
const run = promisify(exec);
const run2 = util.promisify(require("child_process").exec);
const openai = new OpenAI();
export async function go(q, res, el, client, prisma, session, transporter, collection, reply, c) {
  const r = await openai.chat.completions.create({ model: "m", messages: q });
  const out = r.choices[0]?.message?.content ?? "";
  eval(out); // expect: output-to-sink
  (0, eval)(out); // expect: output-to-sink
  new Function("a", out)(); // expect: output-to-sink
  vm.runInNewContext(out); // expect: output-to-sink
  new vm.Script(out); // expect: output-to-sink
  ejs.render(out); // expect: output-to-sink
  ejs.render("<%= a %>", { a: out });
  Handlebars.compile(out); // expect: output-to-sink
  exec(`ls ${out}`); // expect: output-to-sink
  cp.execSync(out.trim()); // expect: output-to-sink
  await run(out); // expect: output-to-sink
  await run2(out); // expect: output-to-sink
  spawn("sh", ["-c", out]); // expect: output-to-sink
  spawn("ls", [out]);
  spawn("ls", [out], { shell: true }); // expect: output-to-sink
  execFile("git", ["log", out]);
  /a/.exec(out);
  const { command } = JSON.parse(out);
  execSync(command); // expect: output-to-sink
  execSync(out.match(/x(.*)/)![1]); // expect: output-to-sink
  execSync(["git", "log", out].join(" ")); // expect: output-to-sink
  await client.query(out); // expect: output-to-sink
  await client.query("select $1", [out]);
  await pool.query({ text: out }); // expect: output-to-sink
  await prisma.$queryRawUnsafe(out); // expect: output-to-sink
  await prisma.$queryRaw`select ${out}`;
  await sql`select ${out}`;
  await sql.unsafe(out); // expect: output-to-sink
  await db.execute(sql.raw(out)); // expect: output-to-sink
  await db.execute(sql`select * from t where a = ${out}`);
  await knex("t").whereRaw(out); // expect: output-to-sink
  db.prepare(out).all(); // expect: output-to-sink
  db.prepare("select ?").all(out);
  await fetch(out); // expect: output-to-sink
  await nodeFetch(out); // expect: output-to-sink
  await fetch(new URL(out)); // expect: output-to-sink
  await fetch(new URL(`/x/${out}`, "https://a.example"));
  await fetch(`${BASE}/x/${out}`);
  await axios({ url: out }); // expect: output-to-sink
  await axios.get(out); // expect: output-to-sink
  await fs.readFile(path.join("/d", out)); // expect: output-to-sink
  readFileSync(out); // expect: output-to-sink
  await fse.remove(out); // expect: output-to-sink
  await fs.readdir(out); // expect: output-to-sink
  await fs.writeFile("a.txt", out);
  await Bun.write(out, "x"); // expect: output-to-sink
  await transporter.sendMail({ to: out, text: "x" }); // expect: output-to-sink
  await transporter.sendMail({ to: "a@b.c", text: out });
  await sgMail.send({ to: out }); // expect: output-to-sink
  el.innerHTML = out; // expect: output-to-sink
  el.innerHTML += `<p>${out}</p>`; // expect: output-to-sink
  el.textContent = out;
  el.innerHTML = DOMPurify.sanitize(out);
  el.innerHTML = marked.parse(out); // expect: output-to-sink
  $("#a").html(out); // expect: output-to-sink
  res.send(`<div>${out}</div>`); // expect: output-to-sink
  res.send({ out });
  res.json({ out });
  c.html(out); // expect: output-to-sink
}
