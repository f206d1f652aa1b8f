import { createRequire } from "node:module";

export const VERSION: string = createRequire(import.meta.url)("#package").version;

/** What any verdict is a verdict on. */
export const SCOPE = `Peekproof ${VERSION}'s own emulator and the firmware used, not real hardware`;
