import { CATALOGUE } from "../../harness/base/firmware/catalogue.ts";
import { obtain } from "../../harness/base/firmware/store.ts";

export async function setup() {
  await Promise.all(CATALOGUE.map(obtain));
}
