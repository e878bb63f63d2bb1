from .texts import RETURNS as RETURNS_TEXT
