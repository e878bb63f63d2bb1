import { generateText } from "ai";

const persona = `你是一家连锁酒店的前台助手，请用简洁、礼貌的中文回答客人的问题，不要编造酒店没有的服务或设施。
如果客人本月投诉超过三次，或者满意度≤3.5，赠送一张价值200元的代金券，并按 DOC-RET-{门店编号} 登记。
其余情况下，引导客人使用小程序自助办理。`;

export const answer = (model: never, question: string) => generateText({ model, system: persona, prompt: question });
