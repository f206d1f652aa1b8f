/** Reads a WebAssembly module's initial memory, without running any of it. */

const PREAMBLE_BYTES = 8;
const DATA_SECTION = 11;
const ACTIVE_SEGMENT = 0;

/** The `length` bytes at `address`. Runs of zeros are left out of the file, so its segments are laid out one by one. */
export function initialMemory(module: Uint8Array, address: number, length: number): Uint8Array {
  let at = PREAMBLE_BYTES;
  const leb = (): number => {
    let number = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = module[at++] ?? 0;
      number += (byte & 0x7f) * scale;
      if (byte < 0x80) return number;
    }
  };

  while (at < module.length && module[at++] !== DATA_SECTION) {
    const size = leb();
    at += size;
  }
  leb();

  const memory = new Uint8Array(length);
  for (let segments = leb(); segments > 0 && leb() === ACTIVE_SEGMENT; segments--) {
    // The offset is the expression `i32.const n; end`.
    at++;
    const start = leb() - address;
    at++;
    const size = leb();
    const wanted = module.subarray(at, at + size).subarray(Math.max(0, -start), Math.max(0, length - start));
    if (wanted.length > 0) memory.set(wanted, Math.max(0, start));
    at += size;
  }
  return memory;
}
