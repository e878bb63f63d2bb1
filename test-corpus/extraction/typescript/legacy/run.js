const { tailor } = require("./voices");

exports.run = (client) => client.messages.create({ model: "small", system: tailor, messages: [] });
