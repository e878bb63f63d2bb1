from flask import request
from langchain_core.prompts import ChatPromptTemplate, SystemMessagePromptTemplate

LESSON = ChatPromptTemplate.from_messages(
    [SystemMessagePromptTemplate.from_template("You are a patient tutor of {subject}."), ("human", "{question}")]
)
chain = LESSON | llm


def lesson():
    # expect: untrusted-system-prompt
    return chain.invoke({"subject": request.args["subject"], "question": "Where do I start?"})


def filled_first():
    # expect: untrusted-system-prompt
    return llm.invoke(LESSON.format_messages(subject=request.args["subject"], question="Where do I start?"))


def question_only():
    # expect: nothing
    return chain.invoke({"subject": "geometry", "question": request.args["question"]})


def filled_in_place():
    # expect: untrusted-system-prompt
    prompt = ChatPromptTemplate.from_messages([("system", "你是一位耐心的{subject}老师，请用中文回答。"), ("human", "{question}")])
    return llm.invoke(prompt.format_messages(subject=request.args["subject"], question="从哪里开始？"))
