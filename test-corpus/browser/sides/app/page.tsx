"use client";
import { ask } from "../lib/ask";
import { act } from "../lib/action";

export default function Page() {
  return <button onClick={() => ask().then(act)}>Ask</button>;
}
