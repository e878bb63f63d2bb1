// expect: prompt
module.exports = { tailor: "You are a tailor. Ask for measurements before anything else." };
