import type { Region } from "../machine.ts";
import { AUTOCONFIG_PAGE } from "./autoconfig.ts";
import { type Fittings, SLOW_START } from "./fittings.ts";
import { PAGE_BYTES } from "./layout.ts";
import { CIAS, CUSTOM_START, SLOW_WINDOW_END } from "./memory.ts";

/** Where a device answers the CPU. `Memory.read` gives zeros there, since a read can change a device. */
export function deviceRegions({ slow }: Fittings): (Region & { readonly what: string })[] {
  const autoconfig = AUTOCONFIG_PAGE * PAGE_BYTES;
  return [
    { ...CIAS, what: "the CIAs' registers" },
    { start: SLOW_START + slow, end: SLOW_WINDOW_END, what: "a mirror of the custom chips' registers" },
    { start: CUSTOM_START, end: CUSTOM_START + PAGE_BYTES, what: "the custom chips' registers" },
    { start: autoconfig, end: autoconfig + PAGE_BYTES, what: "the expansion boards' Autoconfig registers" },
  ].filter(({ start, end }) => end > start);
}
