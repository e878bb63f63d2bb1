export * from "./baker";
export { default as porter } from "./porter.js";
