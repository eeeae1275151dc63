"""Every judgement of human wording. It reads text, and knows no plan and no format."""
