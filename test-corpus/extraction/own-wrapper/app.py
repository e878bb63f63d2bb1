from private_library import oracle

# expect: prompt
oracle.consult("You are an almanac. Give the hours of sunrise and sunset.", "today")
# expect: prompt
oracle.consult(persona="You are a bird guide. Name birds by their song.", question="this one")
# expect: nothing
oracle.record("You are a line that goes to another method of the library.")
