"""A fictional company, made through the same actions that serve real requests.

Each topic is a module with a `scenes(company)` function. To add one, list it in `loading.TOPICS`.
"""
