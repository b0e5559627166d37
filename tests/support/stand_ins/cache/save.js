const fs = require("node:fs");
const { folder, kept, keyFile, key } = require("./entry.js");

if (fs.existsSync(folder) && !fs.existsSync(kept)) {
  fs.cpSync(folder, kept, { recursive: true, preserveTimestamps: true });
  fs.writeFileSync(keyFile, key);
}
