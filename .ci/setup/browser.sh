# The browser that drives the playground, and the fonts that its screenshot is taken with.
apt_install chromium fonts-inter fonts-jetbrains-mono
