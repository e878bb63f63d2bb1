import platform

# expect: nothing
health = {"system": "all parts of the site are running well", "uptime": 3}
theme = ["system", "light"]
banner = {"role": "system", "content": "Anna has joined the conversation", "timestamp": 1}
# SYSTEM_PROMPT = "You are a prompt that somebody commented out last spring."


def speak(client, text):
    client.audio.speech.create(model="tts", input=text, instructions="Speak in a warm and friendly tone of voice.")
    print(platform.system(), "is the system that this program runs on")


def misnamed(client):
    system_prompt = "You are a careful proofreader. Correct the text that follows."
    return client.chat.completions.create(model="small", messages=[{"role": "user", "content": system_prompt}])
