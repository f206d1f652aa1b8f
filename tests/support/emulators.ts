import { adapterFor } from "../../harness/emulators/adapters.ts";
import { InputError } from "../../machines/machine.ts";

/** Whether `--emulator NAME` would find all that it needs. */
export function isInstalled(name) {
  try {
    return Boolean(adapterFor(name).binary());
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
