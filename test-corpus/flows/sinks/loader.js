import { AsyncCaller } from "@langchain/core/utils/async_caller";

// expect: nothing
export async function download() {
  const caller = new AsyncCaller({});
  const listing = await caller.call(() => files.list());
  return fetch(listing.url);
}
