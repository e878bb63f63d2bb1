// expect: prompt
export const baker = (town: string) => `You are a baker in ${town} who shares recipes gladly.`;
