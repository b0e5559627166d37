const { basename, join } = require("node:path");

const folder = process.env.INPUT_PATH.replace(/^~/, process.env.HOME);
const kept = join(process.env.CACHES, basename(folder));
module.exports = { folder, kept, keyFile: `${kept}.key`, key: process.env.INPUT_KEY };
