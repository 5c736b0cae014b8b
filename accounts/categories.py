"""The closed list of categories. People and organisations block by it, so it sits below both."""

from django.db import models


class Category(models.TextChoices):
    HEALTH = "health", "Health"
    FINANCE = "finance", "Money"
    RELIGION = "religion", "Religion"
    POLITICS = "politics", "Politics"
    SEXUALITY = "sexuality", "Sexuality"
    ETHNICITY = "ethnicity", "Ethnicity"
    UNION = "union", "Trade unions"
    BIOMETRIC = "biometric", "Biometrics"
    LEGAL = "legal", "Legal matters"
    IDENTITY = "identity", "About you"
    WORK = "work", "Work"
    EDUCATION = "education", "Education"
    RELATIONSHIPS = "relationships", "Family and friends"
    HOME = "home", "Home"
    FOOD = "food", "Food"
    TRAVEL = "travel", "Travel"
    INTERESTS = "interests", "Interests"
    TECHNOLOGY = "technology", "Technology"
    COMMUNICATION = "communication", "Communication"
    OTHER = "other", "Other"


SENSITIVE: frozenset[str] = frozenset(
    {
        Category.HEALTH,
        Category.FINANCE,
        Category.RELIGION,
        Category.POLITICS,
        Category.SEXUALITY,
        Category.ETHNICITY,
        Category.UNION,
        Category.BIOMETRIC,
        Category.LEGAL,
    }
)
