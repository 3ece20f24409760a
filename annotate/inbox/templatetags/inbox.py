"""The count at the top of every page."""

from django import template
from django.contrib.auth.models import User

from annotate.inbox.boxes import Inbox

register = template.Library()


@register.simple_tag
def inbox_count(user: User) -> int:
    return Inbox(user).count()
