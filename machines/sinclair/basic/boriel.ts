/** Tells a listing for Boriel's ZX BASIC compiler, which has the same extension as one for the ROM. */

import { InputError } from "../../machine.ts";

const ONLY_IN_BORIEL = [
  String.raw`#include[ \t]*[<"].{0,60}`,
  String.raw`DIM[ \t][^"\n:]{1,80}\bAS[ \t]+(?:U?(?:BYTE|INTEGER|LONG)|FIXED|FLOAT|STRING)\b`,
  String.raw`(?:DECLARE[ \t]+)?(?:SUB|FUNCTION)[ \t]+\w+`,
  String.raw`END[ \t]*(?:IF|SUB|FUNCTION|WHILE|ASM)\b`,
  String.raw`(?:WEND|LOOP)(?=[ \t]*$|[ \t]+(?:UNTIL|WHILE)\b)`,
];
const BORIEL_ROW = new RegExp(String.raw`^[ \t]*(?:\d+[ \t]*)?(${ONLY_IN_BORIEL.join("|")})`, "im");

/** Does `build`. If that refuses listings that have Boriel's syntax, the refusal says so. */
export function namingBoriel<Result>(listings: readonly { name: string; text: string }[], build: () => Result): Result {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const { name, text } of listings) {
      const found = BORIEL_ROW.exec(text);
      if (!found) continue;
      const line = text.slice(0, found.index).split("\n").length;
      throw new InputError(
        `${error.message}\n${name}:${line} has \`${found[1]}\`, so it looks like Boriel's ZX BASIC, which is compiled. ` +
          "Give the tape that zxbc makes, or let a case make it with `build:`.",
      );
    }
    throw error;
  }
}
