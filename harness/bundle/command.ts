/** Starts the bundled command. */

import { keepCompiledCode, loadBundled } from "./loader.ts";

process.on("exit", keepCompiledCode);
loadBundled("commands.cjs");
