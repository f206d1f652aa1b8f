/** The manual's tables of keys and steps, from their definitions. */

import { definitions } from "../steps/written.ts";
import { KEY_DESCRIPTIONS } from "./schema.ts";

const row = (...cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
const heading = (...cells: string[]): string => row(...cells) + row(...cells.map(() => "---"));

const TABLES: Readonly<Record<string, () => string[]>> = {
  keys: () => [
    heading("Key", "Meaning"),
    ...Object.entries(KEY_DESCRIPTIONS).map(([key, description]) => row(`\`${key}\``, description)),
  ],
  steps: () => [
    heading("Step", "What it does", "Long form"),
    ...Object.entries(definitions).map(([kind, { forms, description }]) =>
      row(`\`${kind}: ${forms[0]}\``, description, forms[1] ? `\`${forms[1]}\`` : ""),
    ),
  ],
};

/** Rewrites what stands between `<!-- generated: NAME -->` and `<!-- end -->`. */
export const withReferenceTables = (page: string): string =>
  page.replace(
    /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs,
    (_, opening, name, closing) => opening + TABLES[name]!().join("") + closing,
  );
