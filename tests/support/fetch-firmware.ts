import { CATALOGUE } from "../../harness/firmware/catalogue.ts";
import { obtain } from "../../harness/firmware/store.ts";

export async function setup() {
  await Promise.all(CATALOGUE.map(obtain));
}
