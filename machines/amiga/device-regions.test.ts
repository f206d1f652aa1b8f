import { expect, test } from "vitest";
import { BareAmiga } from "../../tests/support/amiga.ts";
import { amiga500 } from "./model.ts";

test.each([
  [{}, {}],
  [
    { slow: "0", fast: "1M" },
    { slow: 0, fast: 0x100000 },
  ],
  [{ slow: "1536K" }, { slow: 0x180000 }],
])("with %j, the unreadable addresses are those where a device answers", (options, fittings) => {
  const { unreadable } = amiga500.fitted(options).memory;
  const { board } = new BareAmiga("", fittings);
  for (let address = 0; address < 0x1000000; address += 0x10000) {
    const isListed = unreadable.some(({ start, end }) => address >= start && address < end);
    const isMemory = board.memory.isRam(address) || board.memory.isRom(address);
    const answers = !isMemory && (board.read(address) !== 0 || address === 0xe80000);
    expect(isListed, address.toString(16)).toBe(answers);
  }
});
