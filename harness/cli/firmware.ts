/** `peekproof firmware`. */

import { InputError } from "../../machines/machine.ts";
import { readBytes, sha256 } from "../base/files.ts";
import { CATALOGUE, type Firmware } from "../base/firmware/catalogue.ts";
import { cached, cachedPath, obtain, store } from "../base/firmware/store.ts";
import { inert } from "../base/text.ts";

export function listFirmware(): void {
  for (const firmware of CATALOGUE) {
    const { name, title, rights, sha256: hash } = firmware;
    const state = cached(firmware) ? `cached at ${cachedPath(firmware)}` : "not cached";
    console.log(`${name}: ${title}\n  ${rights}\n  SHA-256 ${hash}\n  ${state}`);
  }
}

export async function fetchFirmware(names: readonly string[]): Promise<void> {
  const known = CATALOGUE.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new InputError(`there is no firmware "${unknown}". The names are: ${known.join(", ")}.`);
  for (const firmware of CATALOGUE.filter(({ name }) => names.length === 0 || names.includes(name))) {
    await obtain(firmware);
    console.log(`${firmware.name}: cached at ${cachedPath(firmware)}`);
  }
}

function identify(path: string): { rom: Uint8Array; firmware?: Firmware; description: string } {
  const rom = readBytes(path);
  const hash = sha256(rom);
  const firmware = CATALOGUE.find((each) => each.sha256 === hash);
  return {
    rom,
    firmware,
    description: `${path}: ${firmware?.title ?? "not a default ROM"} (${rom.length} bytes, SHA-256 ${hash})`,
  };
}

export function identifyFirmware(paths: readonly string[]): void {
  for (const path of paths) console.log(inert(identify(path).description));
}

export function addFirmware(paths: readonly string[]): void {
  for (const { rom, firmware, description } of paths.map(identify)) {
    if (!firmware)
      throw new InputError(`${description}. To run on it, name it with --firmware, or with \`firmware:\` in a case.`);
    store(firmware, rom);
    console.log(`${firmware.name}: cached at ${cachedPath(firmware)}`);
  }
}
