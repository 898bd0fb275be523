from django import template

from gradebook.re_marks import re_marks_for

register = template.Library()
register.simple_tag(re_marks_for)
