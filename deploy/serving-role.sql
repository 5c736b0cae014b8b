-- The role that serves requests. It owns nothing, and `memsteward migrate` grants it its rights.
\getenv password DATABASE_PASSWORD
CREATE ROLE memsteward LOGIN PASSWORD :'password';
