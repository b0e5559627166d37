const fs = require("node:fs");
const { folder, kept, keyFile, key } = require("./entry.js");

// An entry that a test has put there takes the first key that asks for it.
if (fs.existsSync(kept) && !fs.existsSync(keyFile)) fs.writeFileSync(keyFile, key);
if (fs.existsSync(kept) && fs.readFileSync(keyFile, "utf8") === key) {
  fs.cpSync(kept, folder, { recursive: true, preserveTimestamps: true });
  fs.appendFileSync(process.env.GITHUB_OUTPUT, "cache-hit=true\n");
}
