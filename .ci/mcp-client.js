// Uses Bursar through the official MCP SDK and prints what it got, for crates/bursar/tests/it/mcp.rs.
//   node mcp-client.js http URL TOKEN
//   node mcp-client.js stdio BINARY

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, target, token] = process.argv.slice(2);
const transport =
  kind === "http"
    ? new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      })
    : new StdioClientTransport({ command: target, args: ["mcp"], env: process.env });
const client = new Client({ name: "test", version: "1" });
await client.connect(transport);

async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  return { isError, ...JSON.parse(content[0].text) };
}

const query =
  "SELECT category, SUM(amount) AS total FROM transactions WHERE type = 'expense' GROUP BY category";
const seen = {
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools,
  prompts: (await client.listPrompts()).prompts.map((prompt) => prompt.name),
  prompt: (await client.getPrompt({ name: "expense-reporter" })).messages[0].content.text,
  skill: await call("load_skill", { name: "debt-payoff" }),
  count: await call("run_sql", { query: "SELECT COUNT(*) FROM transactions" }),
  refused: await call("run_sql", { query: "DELETE FROM transactions" }),
  chart: await call("render_chart", { query, chartType: "bar", x: "category", y: "total" }),
  logged: await call("log_transactions", {
    transactions: [{ amount: 7, type: "expense", payee: "Kiosk" }],
  }),
  imported: await call("import_statement", { file: "any" }).catch((error) => error.message),
};
await client.close();
console.log(JSON.stringify(seen));
