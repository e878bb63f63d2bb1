import { exec } from "node:child_process";
import { promisify } from "node:util";
import { CallToolRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const run = promisify(exec);

server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const { name, arguments: args } = request.params;
  if (name === "logs") {
    // expect: output-to-sink
    return run(`journalctl -u ${args.unit}`);
  }
  // expect: nothing
  return run(`journalctl -n ${Number(args.lines)}`);
});

streamText({
  prompt: "Tidy up.",
  // expect: output-to-sink
  tools: { shell: { description: "Runs a command", execute: async ({ command }) => run(command) } },
});

async function restart({ unit }) {
  // expect: output-to-sink
  return run(`systemctl restart ${unit}`);
}

server.tool("restart", shape, withLogging(restart));

// expect: output-to-sink
server.tool("status", shape, async (options) => run(`systemctl status ${options.unit}`));

// expect: nothing
server.tool("whoami", shape, async (args, extra) => run(`id ${extra.authInfo.user}`));
