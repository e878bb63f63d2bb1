$defs:
  team: {enum: [billing, 售后]}
